from uuid import UUID

from django.db import models
from django.db.models.functions import Lower


class Shared(models.Model):
    """What an administrator sets up for projects to use."""

    # Those that may use it, or null for all. By uid, since anyone can take a deleted project's key.
    projects = models.JSONField(null=True)

    class Meta:
        abstract = True

    def is_open_to(self, project: UUID) -> bool:
        return self.projects is None or project.hex in self.projects


class Connection(Shared):
    """Flows know it by name alone, so that a flow file works wherever that name is set up."""

    name = models.CharField(max_length=50)
    # A SQLAlchemy URL, without its password.
    url = models.TextField()
    sealed_password = models.TextField(blank=True)
    # As JSON, the values that the URL's query has as `***`.
    sealed_options = models.TextField(blank=True)
    allow_writes = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_connection_per_name")]

    def __str__(self) -> str:
        return self.name


class Channel(Shared):
    """A mail server or a webhook. Flows know it by name alone, as they do a connection."""

    name = models.CharField(max_length=50)
    # A `MailServer`, or null for a webhook.
    mail = models.JSONField(null=True)
    # The mail server's password, or the webhook's URL.
    sealed_secret = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="one_channel_per_name")]

    def __str__(self) -> str:
        return self.name


class AllowedFolder(models.Model):
    """Sources may read what lies below it."""

    path = models.TextField(unique=True)

    def __str__(self) -> str:
        return self.path
