"""Settings for tests."""
SECRET_KEY = "tests"
