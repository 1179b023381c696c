from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('projects', '0008_members'),
    ]

    operations = [
        migrations.AddField(
            model_name='project',
            name='retention',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='version',
            name='unused_since',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='version',
            name='removed_before',
            field=models.PositiveBigIntegerField(default=0),
        ),
    ]
