from flowstudio.recipes.base import Settings


class PivotSettings(Settings):
    pass
