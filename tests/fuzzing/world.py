"""A studio with something behind every route, and the words that lead generated requests to it."""

from itertools import count

from flowstudio.accounts.models import User
from flowstudio.projects.models import Version
from tests.archives.helpers import archive

ORDERS = "id,city,amount,day\n" + "".join(
    f"{n},{('Oslo', 'Rome', '')[n % 3]},{n * 1.5},2024-05-0{1 + n % 3}\n" for n in range(40)
)
FLOW = """
format: 1
key: shop
variables: {floor: 10}
zones: {reports: {}}
datasets:
  orders:
    source: {type: files, path: orders.csv}
    checks: [{type: not_null, columns: [city], level: warning}]
  stock: {source: {type: sql, connection: shop, table: orders}}
  visits:
    source: {type: files, path: visits, pattern: "%Y-%M-%D.csv"}
    partitioning: &daily {dimensions: [{name: day, period: day}]}
  daily: {partitioning: *daily}
  big: {zone: reports, checks: [{type: not_null, columns: [city], level: warning}]}
  totals: {zone: reports}
  broken: {}
folders: {papers: {}}
models: {forecast: {}}
recipes:
  compute_daily: {type: sync, inputs: [visits], outputs: [daily]}
  compute_big:
    type: sql
    inputs: [orders]
    outputs: [big]
    settings: {query: "from orders where amount > ${floor}"}
  compute_totals:
    type: group
    inputs: [big]
    outputs: [totals]
    settings: {keys: [city], aggregates: [{function: sum, column: amount, name: total}]}
  compute_broken:
    type: sql
    inputs: [orders]
    outputs: [broken]
    settings: {query: "select city::int as n from orders"}
  train:
    type: train
    inputs: [orders]
    outputs: [forecast]
    settings: {target: amount, features: {only: [id]}}
scenarios:
  nightly:
    steps: [{type: build, targets: [totals]}]
    reporters: [{channel: chat}]
"""
COLUMNS = ["id", "city", "amount", "day"]
SPECS = ["2024-05-01", "2024-05-01/2024-05-03", "*", "PREVIOUS_DAY", None, None, None]


STOCK = {"type": "sql", "connection": "shop", "table": "orders", "probe": "select 1"}
BASES = {
    "/plan/": {"targets": ["totals"]},
    "/jobs/": {"targets": ["big"], "mode": "upstream-all", "update_schemas": True},
    "/probe-preview/": {"source": STOCK},
    "/partitioning-preview/": {"item": "orders"},
}
"""What a route needs although its description cannot demand it. Generated fields go on top."""


class World:
    def __init__(self, studio, runs, fence):
        self.studio, self._numbers = studio, count()
        User.objects.filter(pk=studio.user.pk).update(is_superuser=True)
        address = {"type": "sqlite", "path": str(fence.database)}
        studio.post("/connections/", {"name": "shop", "address": address}, 201)
        studio.post("/channels/", {"name": "chat", "destination": fence.hook.destination}, 201)
        studio.write("orders.csv", ORDERS)
        studio.apply(FLOW)
        studio.colleague()
        upload = studio.upload("notes.csv", ORDERS)["id"]
        studio.post("items/papers/files/", {"put": [{"path": "in/notes.csv", "upload": upload}]})
        jobs = [
            studio.build("totals", "forecast", "daily", partitions="2024-05-01/2024-05-02"),
            studio.build("broken", ending="failed"),
        ]
        finished = runs.run("nightly")
        self.files = [archive(studio), ORDERS.encode()]
        studio.update("compute_big", settings={"query": "select id, city as town from orders"})
        self.nodes = nodes = studio.nodes() | {"nightly": runs.node("nightly")}
        propagation = studio.post("propagations/", {"node": nodes["orders"]["id"]}, 201)
        studio.broker.drain()
        jobs.append(studio.start("daily", partitions="2024-05-03"))

        def ids(*kinds):
            return [each["id"] for each in nodes.values() if each["kind"] in kinds]

        def versions(name):
            return [*Version.objects.filter(item=nodes[name]["id"]).values_list("pk", flat=True)]

        datasets = ids("dataset") + [nodes["big"]["id"]] * 5
        everything = [each["id"] for each in nodes.values()]
        checked = studio.get("items/big/data-checks/runs/")["runs"]
        self._words = {
            ("key",): ["shop"],
            ("item", "dataset", "datasets", "items", "targets", "sources", "outputs"): datasets,
            ("id", "node", "nodes"): everything,
            ("recipe",): ids("recipe"),
            ("zone",): [*ids("zone"), None, None],
            ("scenario",): ids("scenario"),
            ("column", "columns", "keys", "sort", "x", "y", "before", "after"): COLUMNS,
            ("left", "right", "target", "values_of", "dataset_columns"): COLUMNS,
            ("partition", "partitions"): SPECS,
            ("version",): [*versions("big"), None, None],
            ("revision", "base_revision"): [*range(1, studio.get("flow/")["revision"] + 1)],
            ("job",): [each["id"] for each in jobs],
            ("position",): [0, 1],
            ("run",): [finished["id"], runs.start("nightly")["id"]],
            ("number",): [propagation["id"]],
            ("token",): [studio.post("/tokens/", {"name": "Script"}, 201)["id"]],
            ("upload",): [upload],
            ("connection",): ["shop"],
            ("channel",): ["chat"],
            ("table",): ["orders"],
            ("formula",): ["amount > 10", "upper(city)", "sum(amount)", "1 +"],
            ("cron",): ["0 6 * * *", "0 0 30 2 *", "*/7 1-3 L * 1#5"],
            ("timezone",): ["UTC", "Asia/Kathmandu"],
            ("offset", "shown"): [0],
            ("password", "current_password"): ["correct horse"],
            ("sender", "recipients", "to"): ["ada@example.com"],
            ("user", "database"): ["studio"],
        }
        in_folder = ["in/notes.csv", "in", "new.txt"]
        self._words_by_route = {
            "/files/": {
                ("item",): ids("folder"),
                ("version",): [*versions("papers"), None],
                ("path", "to", "remove"): in_folder,
                ("under",): ["", "in"],
            },
            "/model-versions/": {("item",): ids("model"), ("version",): versions("forecast")},
            "/data-checks/runs/": {("run",): [each["id"] for each in checked]},
            "/refresh/": {("item",): ["stock"]},
            "/connections/": {("name",): ["shop"]},
            "/channels/": {("name",): ["chat"]},
            "/accounts/": {("name",): ["bob"]},
            "/members/": {("name",): ["bob"]},
        }

    def look_at_flow(self):
        """Whatever Flow was accepted must then be shown, judged and written."""
        for path in ("flow/", "states/", "scenarios/", "history/", "flow-file/"):
            assert self.studio.client.get(self.studio.url(path)).status_code == 200

    def words_for(self, route, *, in_path):
        """By a parameter's or a field's name, the values that mean something here."""
        tables = [self._words, *(v for k, v in self._words_by_route.items() if k in route)]
        if not in_path and "{name}" not in route:
            fresh = f"new{next(self._numbers)}"
            tables.append({("key", "name", "username"): [fresh, fresh, fresh, "shop"]})
        return {name: words for each in tables for names, words in each.items() for name in names}
