"""Small Flows with virtual datasets."""

from tests.partitions.flows import files, flow

VIRTUAL = {"virtual": True}
NUMBERS = "x,y\n1,a\n2,b\n3,a\n"


def visual(kind, *inputs, **settings):
    return {"recipe": {"type": kind, "inputs": inputs, "settings": settings}}


def python(code, *inputs):
    return visual("python", *inputs, code=f"from flowstudio.sdk import inputs, outputs\n{code}")


def set_up(studio, project=None, **datasets):
    """With the source `src`."""
    if not (studio.folder / "src.csv").exists():
        studio.write("src.csv", NUMBERS)
    studio.apply(flow(project, src=files("src.csv"), **datasets))


def column(studio, dataset, **query):
    return [row[0] for row in studio.rows(dataset, **query)]


def refusal(studio, *targets, **options):
    return studio.start(*targets, status=400, **options)["message"]
