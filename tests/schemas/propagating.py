"""Small Flows over one source, and a propagation as the panel drives it."""

import json

SOURCE = "id,city,amount\n1,Oslo,5\n2,Rome,20\n3,Oslo,30\n"
PASS_ON = (
    "from flowstudio.sdk import inputs, outputs\n"
    "outputs[{output!r}].write(inputs[{input!r}].to_arrow())\n"
)


def sql(query, *inputs):
    return {"type": "sql", "inputs": inputs, "settings": {"query": query}}


def visual(kind, *inputs, **settings):
    return {"type": kind, "inputs": inputs, "settings": settings}


def python(output, source, code=PASS_ON):
    return visual("python", source, code=code.format(output=output, input=source))


def pivot(source, **settings):
    total = [{"function": "sum", "column": "amount"}]
    return visual("pivot", source, keys=["id"], column="city", aggregates=total, **settings)


def flow_file(recipes, **datasets):
    """Each recipe is named `make_` and its output."""
    nodes = {"src": {"source": {"type": "files", "path": "src.csv"}}, **dict.fromkeys(recipes)}
    linked = {f"make_{name}": {"outputs": [name], **each} for name, each in recipes.items()}
    return json.dumps({"format": 1, "key": "shop", "datasets": nodes | datasets, "recipes": linked})


def set_up(studio, recipes, built=True, **datasets):
    studio.write("src.csv", SOURCE)
    studio.apply(flow_file(recipes, **datasets))
    if built:
        studio.build()


def columns(studio, dataset):
    return [each["name"] for each in studio.nodes()[dataset]["schema"]]


def content(studio):
    """All that an undo must bring back."""
    flow = studio.get("flow/")
    return flow["items"], flow["recipes"]


class Panel:
    def __init__(self, studio, node="src", **more):
        self.studio = studio
        self.report = studio.post("propagations/", {"node": node, **more}, 201)
        self.path = f"propagations/{self.report['id']}/"

    def post(self, action, status=200, **body):
        answer = self.studio.post(f"{self.path}{action}/", body, status)
        if status == 200:
            self.report = answer
        return answer

    def look(self):
        self.report = self.studio.get(self.path)
        return self

    def accept(self, *nodes, **more):
        self.post("accept", nodes=nodes, **more)
        self.studio.broker.drain()
        assert self.look().report["state"] == "open"
        return self

    def confirm(self):
        for each in [offer for offer in self.report["renames"] if offer["answer"] is None]:
            pair = {key: each[key] for key in ("item", "before", "after")}
            self.post("renames", answer="confirmed", **pair)
        return self

    @property
    def statuses(self):
        return {name: each["status"] for name, each in self.recipes.items()}

    @property
    def recipes(self):
        return {each["recipe"].removeprefix("make_"): each for each in self.report["recipes"]}

    @property
    def offers(self):
        return [(each["item"], each["before"], each["after"]) for each in self.report["renames"]]
