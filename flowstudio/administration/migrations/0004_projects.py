from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('administration', '0003_channels'),
    ]

    operations = [
        migrations.AddField(
            model_name='channel',
            name='projects',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='connection',
            name='projects',
            field=models.JSONField(null=True),
        ),
    ]
