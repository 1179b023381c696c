from flowstudio.recipes.base import Settings


class PythonSettings(Settings):
    pass
