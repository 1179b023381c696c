from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_scenario_runs")]

    operations = [
        migrations.AddField("runner", "host", models.CharField(default="", max_length=300)),
        migrations.AddField("runner", "slots", models.PositiveIntegerField(default=1)),
        migrations.AddField("activity", "runner", models.CharField(blank=True, max_length=300)),
        migrations.AddField("job", "served_at", models.DateTimeField(null=True)),
    ]
