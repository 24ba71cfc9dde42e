"""Files that an installed library owns, in a version that may be older or newer than ours."""

import pytest

from tests.support.packages import generate
from tests.support.shared import shared_path

SHARED_PART = "package lib; enum Tone { NONE = 0; %s } message Part { int32 n = 1; }"
OLD = {
    "lib/job.proto": SHARED_PART % ""
    + "message Job { string id = 1; Tone mood = 20; oneof kind { int32 old = 21; } int32 age = 22;}"
}
NEW = {
    "lib/job.proto": 'import "google/protobuf/descriptor.proto";'
    'import "google/protobuf/timestamp.proto";'
    + SHARED_PART % "LOUD = 1;"
    + """
    enum Color { RED = 0; }
    message Step { int32 n = 1; message Inner {} }
    extend google.protobuf.FieldOptions { int32 weight = 50000; }
    message Job {
      string id = 1; Tone mood = 20; optional int32 age = 22;
      oneof kind { int32 old = 21; string fresh = 2; }
      oneof choice { int32 left = 3; Part right = 4; }
      string text = 5; optional int32 count = 6; Tone tone = 7; Part part = 8;
      repeated string tags = 9; repeated Part parts = 10; repeated Tone tones = 11;
      map<string, int32> sizes = 12; map<string, Part> named = 13; Step step = 14;
      Color color = 15; google.protobuf.Timestamp at = 16; string from = 17;
    }"""
}
ADVICE = "Upgrade the package that has lib.job_pb2, from which lib/job.proto is loaded."


@pytest.mark.parametrize(("naming", "backend"), [("python", "python"), ("java", "upb")])
def test_each_method_of_a_field_that_the_library_lacks_says_what_to_upgrade(
    project, naming, backend
):
    project.generate("sdk", NEW, "--pb2", "lib", "--naming", naming)
    project.install(OLD)
    code = f"""
        import itertools, re, warnings
        warnings.filterwarnings("ignore", "protobuf is running on its pure-Python")
        from sdk.lib import Job, Part, Tone

        fields = "fresh choice left right text count tone parts? tags tones sizes named step color"
        wanted = re.compile(rf"([a-z_]+_)?({{fields.replace(' ', '|')}}|at|from_)(_[a-z_]+)?")
        values = ["a", b"a", 0, Tone.NONE, Part(), [], {{}}, print]
        calls = [(), *zip(values), *itertools.product(["a", 0], values)]
        tried = 0
        for make in (Job, Job.Builder):
            own = {{*vars(type(make())), *vars(Job.__bases__[0])}}
            for name in own:
                words = re.sub("[A-Z]", lambda m: "_" + m[0].lower(), name)
                if not wanted.fullmatch(words) or re.search("mood|old|age|_id", words):
                    continue
                if re.search("(step|color|at)(_|$)", words) and words.startswith(("set", "merge")):
                    continue  # no value in the list fits
                errors = []
                for arguments in calls:
                    try:
                        getattr(make(), name)(*arguments)
                    except Exception as error:
                        errors.append(error)
                    else:
                        assert arguments[-1:] in [([],), ({{}},)], (name, arguments)
                ours = [error for error in errors if isinstance(error, ImportError)]
                assert ours and str(ours[0]).endswith({ADVICE!r}), (name, errors)
                assert not [e for e in errors if isinstance(e, AttributeError)], (name, errors)
                tried += 1
        assert tried > 150, tried
    """
    project.run(code, PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=backend)


def test_with_an_older_library_the_rest_works(project):
    project.generate("sdk", NEW, "--pb2", "lib")
    project.install(OLD)
    project.run(f"""
        import pickle, pytest
        from sdk.lib import *
        from lib import job_pb2
        from orbuilder.runtime import to_python
        from orbuilder.runtime.wkt import FieldOptions

        job = Job(id="a", mood=Tone.LOUD, old=1, age=2, count=None).replace(id="b")
        assert job.kind == ("old", 1) and job.mood is Tone.LOUD and "id='b'" in repr(job)
        assert Job.from_json(job.to_json()) == pickle.loads(pickle.dumps(job)) == job
        assert type(job.to_pb2()) is job_pb2.Job and to_python(job)["id"] == "b"
        with pytest.raises(TypeError, match="expected str"):
            Job(id=1)
        uses = {{
            "lib.Job.text": [lambda: Job(text="a"), lambda: job.replace(text="a")],
            "lib.Job.tags": [lambda: Job(tags=["a"])],
            "lib.Job.from": [lambda: Job(from_="a"), lambda: job.replace(from_="a")],
            "lib.Job.left": [lambda: Job(left=1)],
            "optional lib.Job.age": [job.has_age],
            "lib.Step": [
                Step, Step.new_builder, Step.Builder, Step.get_default_instance,
                Step.get_descriptor, lambda: Step.parse_from(b""), lambda: Step.from_json("{{}}"),
                lambda: Step.mask_of("n"), lambda: Step.from_pb2(job_pb2.Job()),
            ],
            "lib.Step.Inner": [Step.Inner],
            "lib.Color": [Color.get_descriptor],
            "lib.Tone.LOUD": [Tone.LOUD.get_value_descriptor],
            "lib.weight": [lambda: FieldOptions().get_extension(weight)],
        }}
        for name, calls in uses.items():
            for call in calls:
                with pytest.raises(ImportError) as caught:
                    call()
                assert str(caught.value) == f"the installed schema has no {{name}}. {ADVICE}"
    """)


def test_a_schema_that_needs_a_type_which_the_library_lacks(project):
    plan = {"plan.proto": 'import "lib/job.proto"; message Plan { lib.Step step = 1; }'}
    project.generate("sdk", NEW | plan, "--pb2", "lib")
    project.install(OLD)
    error = project.import_error("from sdk import Plan")
    assert "lib.Step" in error and error.endswith(ADVICE) and "--isolated" not in error


def test_with_a_newer_library_its_fields_survive(project):
    project.generate("sdk", OLD, "--pb2", "lib")
    project.install(NEW)
    project.run("""
        from sdk.lib import Job, Tone
        from lib import job_pb2
        from orbuilder.runtime import to_python

        raw = job_pb2.Job(mood=1, fresh="f", step={"n": 1}, named={"a": {}}, at={"seconds": 1})
        job = Job.from_pb2(raw).replace(id="a")
        raw.id = "a"
        assert job.to_pb2() == raw and job.mood is Tone.UNRECOGNIZED
        assert job.kind is None and job.get_kind_case().name == "KIND_NOT_SET"
        assert Job.from_json(job.to_json()) == Job.from_text(str(job)) == job
        assert "step=Step(n=1)" in repr(job) and to_python(job)["step"] == {"n": 1}
    """)


def test_without_the_library_the_embedded_file_serves(project):
    project.generate("sdk", NEW, "--pb2", "lib")
    assert project.run("from sdk.lib import Job; print(Job(text='a').text)") == "a"


def test_a_library_that_fails_to_import_is_not_passed_over(project):
    project.generate("sdk", NEW, "--pb2", "lib")
    project.install(NEW)
    (project.folder / "lib" / "__init__.py").write_text("import absent_dependency")
    assert "absent_dependency" in project.import_error("from sdk.lib import Job")


def test_a_library_that_has_renamed_its_file(project):
    plan = {"plan.proto": 'import "lib/job.proto"; message Plan { lib.Job job = 1; }'}
    project.generate("sdk", OLD | plan, "--pb2", "lib")
    project.install({"lib/moved.proto": NEW["lib/job.proto"]})
    (project.folder / "lib" / "job_pb2.py").write_text("from .moved_pb2 import *")
    code = "import sdk, sdk.lib; print(sdk.Plan(job=sdk.lib.Job(id='a')).get_field('job').id)"
    assert project.run(code) == "a"


def test_no_other_module_is_imported_on_a_schemas_word(project):
    project.generate("sdk", OLD)
    project.install(NEW)
    assert project.run("import sys, sdk.lib.job_proto; print('lib' in sys.modules)") == "False"


@pytest.mark.parametrize("first", ["sdk.app.note_proto", "google.api.field_behavior_pb2"])
def test_a_vendored_copy_of_googles_file(project, first):
    vendored = shared_path("faults", "vendored")
    roots = ("-I", vendored / "protos", "-I", vendored / "third_party")
    generate(vendored / "protos", project.folder / "sdk", *roots)
    project.run(f"""
        import {first}, google.api.field_behavior_pb2
        from orbuilder.runtime import options_of
        from sdk.app import Note
        from sdk.google.api import FieldBehavior, field_behavior

        options = options_of(Note.get_descriptor().fields[0])
        assert options.get_extension(field_behavior) == [FieldBehavior.REQUIRED]
    """)
