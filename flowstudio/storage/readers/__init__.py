"""Reading a source's files: `detect` finds their schema, and `read` stores them under one."""

from flowstudio.storage.readers.base import Detection, SourceFile, Workspace
from flowstudio.storage.readers.detection import detect
from flowstudio.storage.readers.reading import read

__all__ = ["Detection", "SourceFile", "Workspace", "detect", "read"]
