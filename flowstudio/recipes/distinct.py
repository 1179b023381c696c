from flowstudio.recipes.base import Settings


class DistinctSettings(Settings):
    pass
