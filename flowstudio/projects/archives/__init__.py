"""A whole project, taken to another installation or copied within this one.

`leaving` takes a snapshot, which `packing` writes as an archive and `unpacking` reads back.
`arriving` makes a new project of a snapshot, whether it was imported or is a duplicate.
"""
