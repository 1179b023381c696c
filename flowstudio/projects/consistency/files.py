"""A source's declared schema against its files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item
from flowstudio.core.remedies import Remedy
from flowstudio.projects import sources
from flowstudio.projects.consistency.keeping import Kept, Verdict
from flowstudio.projects.consistency.reports import finding
from flowstudio.projects.copies import Copier, import_keys, path_values
from flowstudio.storage.confinement import Confinement
from flowstudio.storage.listing import SourceListing
from flowstudio.storage.readers import SourceFile, Workspace, glancing
from flowstudio.storage.readers.names import listed
from flowstudio.storage.readers.paths import scratch_file
from flowstudio.storage.readers.table import shown

_MOST_SENTENCES = 5

Listings = Mapping[str, SourceListing]


def check_source(copier: Copier, confinement: Confinement, slow: bool, kept: Kept) -> Verdict:
    item = copier.item
    try:
        listings = sources.files_of(copier.project, item, confinement=confinement).partitions
        if item.columns is None:
            found = sources.detect(copier.project, item, copier.timezone)
            copier = copier._replace(item=item.but(columns=found.schema))
        by_hand = [each.name for each in item.columns or () if each.keep_type]
        keys = import_keys(copier.item, listings, copier.timezone)
        grounds = [item.name, by_hand, keys]

        return kept.verdict(item.id, grounds, lambda: _judge(copier, listings, slow), slow=slow)
    except DataError as error:
        message = f"It cannot be read. {error.message}"
        return Verdict(findings=(finding(item, "definition_data", message, "open"),))


def _judge(copier: Copier, listings: Listings, slow: bool) -> Verdict:
    item = copier.item
    assert item.source and item.columns
    files = {file: partition for partition, each in listings.items() for file in each.files}
    declared = sources.expected_in_files(item)
    # A missing column is told from the headers, and must not hide a value that does not fit.
    lenient = copier._replace(
        item=item.but(columns=tuple(each.but(optional=True) for each in declared))
    )
    with sources.workspace(copier.timezone, copier.control) as work:
        headers = [*glancing.headers([*files], sources.file_source(item), declared, work)]
        whole = slow or (len(files) <= glancing.SAMPLE_FILES and all(map(glancing.is_small, files)))
        misfit = None
        try:
            if whole:
                _read_all(lenient, listings, work)
            else:
                _read_some(lenient.item, files, work)
        except DataError as error:
            misfit = error
    said = [*_differences(headers)][:_MOST_SENTENCES]
    mends = bool(said) or (misfit is not None and _detection_mends(item, misfit))
    message = " ".join([*said, *([misfit.message] if misfit else [])])
    found = finding(item, "definition_data", message, "propagate" if mends else "open")
    missing = {one.name: one for each in reversed(headers) for one in each.missing}
    remedy = Remedy(item=item.id, missing=(*missing.values(),)) if missing else None
    found = found.but(
        remedy=remedy or (misfit and misfit.remedy and misfit.remedy.but(item=item.id))
    )
    return Verdict(
        findings=(found,) if message else (),
        sampled=not whole,
        lasting=misfit is None or misfit.line is not None,
    )


def _read_all(copier: Copier, listings: Listings, work: Workspace) -> None:
    for partition, listing in listings.items():
        copier.read(partition, listing, target := scratch_file(work), work)
        target.unlink()


def _read_some(item: Item, files: Mapping[SourceFile, str], work: Workspace) -> None:
    assert item.source and item.columns
    for file in glancing.sample_of([*files]):
        defaults = path_values(item, files[file])
        glancing.try_first_rows(file, sources.file_source(item), item.columns, work, defaults)


def _differences(headers: Sequence[glancing.Header]) -> Iterator[str]:
    alike = defaultdict(list)
    for each in headers:
        for verb, names in (
            ("lack", tuple(one.name for one in each.missing)),
            ("have", each.extra),
        ):
            if names:
                alike[verb, names].append(each.file.name)
    for (verb, names), (first, *more) in alike.items():
        files = f"{first} and {len(more):,} more" if more else first
        columns = f"the {'columns' if names[1:] else 'column'} {listed(names)}"
        if verb == "lack":
            yield f"{files} {'lack' if more else 'lacks'} {columns}."
        else:
            yield f"{files} {'have' if more else 'has'} {columns}, which the schema lacks."


def _detection_mends(item: Item, error: DataError) -> bool:
    """It changes no type that was set by hand, and cannot help a malformed file."""
    free = (each for each in item.columns or () if not each.keep_type)
    return any(f"in the column {shown(each.name)} does not fit" in error.message for each in free)
