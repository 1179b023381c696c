"""Write to a table: a copy of one dataset that is also written to another database."""

from typing import Self

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.fields import Template


class WriteTableSettings(Settings):
    connection: Text = ""
    table: Template = ""
    namespace: Template = ""
    """The database's schema that holds the table. By default the connection's own."""
    alter_table: bool = False
    """Whether a table with other columns is made anew or, for partitions, gains those it lacks."""
    write: bool = True
    """When false, the output dataset is built and the table is left alone."""

    def keeps_columns(self) -> bool:
        return True

    def disarmed(self) -> Self:
        return self.but(write=False)

    def queries(self, context: Context) -> tuple[str, ...]:
        if not self.connection:
            raise Broken("Choose a connection.", field="settings.connection")
        if not context.text(self.table).strip():
            raise Broken("Enter the table's name.", field="settings.table")
        return (trees.render(trees.select_all(context.tables[0])),)
