"""The example project: a small shop, on generated data, and not built."""

from pathlib import Path

from django.conf import settings
from filelock import FileLock

from flowstudio.core.nodes import ProjectSettings
from flowstudio.core.quoting import quote_text
from flowstudio.core.sources import Upload, UploadSource
from flowstudio.engines.control import Control
from flowstudio.projects.editing import create_project, delete_project
from flowstudio.projects.flowfile.applying import apply_file
from flowstudio.projects.flowfile.text import read_flow_file
from flowstudio.projects.models import Change, Project
from flowstudio.projects.sources import workspace

_FLOW = Path(__file__).with_name("example.yaml")
_COUNTRIES = ("France", "Germany", "Germany", "Italy", "Norway", "Spain")


def _pick(salt: int, *options: str) -> str:
    return f"[{', '.join(map(quote_text, options))}][1 + {_random(salt, len(options))}]"


def _random(salt: int, below: int) -> str:
    return f"(md5_number_lower(id || '/{salt}') % {below})::BIGINT"


_TABLES = {
    "customers": f"""
        SELECT id AS customer_id, 'Customer ' || id AS customer,
            {_pick(1, *_COUNTRIES)} AS country,
            DATE '2022-01-01' + {_random(2, 1000)}::INTEGER AS joined_on
        FROM generate_series(1, 2000) AS rows(id)""",
    "products": f"""
        SELECT id AS product_id,
            ['Oak', 'Linen', 'Copper', 'Stone', 'Wool'][1 + id % 5] || ' ' ||
            ['lamp', 'chair', 'bowl', 'rug', 'vase', 'shelf', 'tray', 'bench'][1 + id % 8]
                AS product,
            {_pick(3, "Kitchen", "Living room", "Garden", "Office")} AS category,
            9.5 + {_random(4, 140)} AS price
        FROM generate_series(1, 40) AS rows(id)""",
    # The example's model has something to find: distance and bulk slow a delivery, and each
    # makes the other worse.
    "orders": f"""
        WITH drawn AS (
            SELECT id, 1 + {_random(5, 2000)} AS customer_id, 1 + {_random(7, 4)} AS quantity,
                {_pick(8, *["delivered"] * 8, "returned", "cancelled")} AS ending
            FROM generate_series(1, 200000) AS rows(id)
        ), routes AS (
            SELECT id AS customer_id, [3, 1, 1, 4, 7, 5][1 + {_random(1, len(_COUNTRIES))}] AS far
            FROM generate_series(1, 2000) AS rows(id)
        )
        SELECT id AS order_id, DATE '2025-01-01' + ((id - 1) * 365 // 200000)::INTEGER AS day,
            customer_id, 1 + {_random(6, 40)} AS product_id, quantity,
            if(ending = 'delivered' AND id > 197000, 'shipped', ending) AS status,
            if(status IN ('delivered', 'returned'), far * (1 + quantity // 3) + id % 4, NULL)
                AS delivery_days
        FROM drawn JOIN routes USING (customer_id)
        ORDER BY id""",
    "visits": f"""
        SELECT TIMESTAMP '2025-12-01' + to_seconds(id * 133 + {_random(9, 133)}) AS visited_at,
            {_pick(10, "search", "search", "direct", "newsletter", "social")} AS channel,
            1 + {_random(11, 12)} AS pages
        FROM generate_series(0, 20000) AS rows(id)""",
}


def create_example_once() -> None:
    """On the first start of a home. It does not come back after it was deleted."""
    marker = settings.HOME / "example-created"
    with FileLock(settings.HOME / "example.lock"):
        if not marker.exists() and not Project.objects.filter(key="example").exists():
            create_example()
        marker.touch()


def create_example() -> Project:
    file = read_flow_file(_FLOW)
    project = create_project(file.key, ProjectSettings(name=file.key))
    try:
        datasets = dict(file.datasets)
        for name, query in _TABLES.items():
            upload = Upload(id=_generate(project, query), name=f"{name}.csv")
            source = UploadSource(type="upload", files=(upload,))
            datasets[name] = datasets[name].but(source=source)
        summary = "Create the example"
        apply_file(file.but(datasets=datasets), _FLOW.parent, summary, Change.Status.FINAL)
    except BaseException:
        delete_project(project)
        raise
    return project


def _generate(project: Project, query: str) -> str:
    with workspace("UTC", Control()) as work:
        path = work.scratch / "table.csv"
        work.cursor.execute(f"COPY ({query}) TO {quote_text(str(path))} (HEADER)")
        return project.store.save_upload([path.read_bytes()])
