import pytest


@pytest.fixture(params=["message", "builder"])
def view(request):
    """Gives a message as it is or as a builder, so that a test of reading covers both."""
    return lambda message: message if request.param == "message" else message.to_builder()
