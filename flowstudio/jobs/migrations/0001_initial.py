import django.db.models.deletion
import flowstudio.framework.encoding
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('request', models.JSONField()),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('aborted', 'Aborted')], default='queued', max_length=10)),
                ('message', models.TextField(blank=True)),
                ('warnings', models.JSONField(default=list)),
                ('as_of', models.DateTimeField()),
                ('deferred', models.BooleanField(default=False)),
                ('total', models.PositiveIntegerField()),
                ('ended', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='projects.project')),
                ('retry_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Runner',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300, unique=True)),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='JobFlow',
            fields=[
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='flow', serialize=False, to='jobs.job')),
                ('settings', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
                ('nodes', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
            ],
        ),
        migrations.CreateModel(
            name='Activity',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('recipe', models.CharField(max_length=32)),
                ('partition', models.TextField(blank=True)),
                ('outputs', models.JSONField()),
                ('reads', models.JSONField()),
                ('reason', models.CharField(max_length=20)),
                ('explanation', models.TextField()),
                ('successors', models.JSONField()),
                ('pending', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('skipped', 'Skipped'), ('failed', 'Failed'), ('blocked', 'Blocked'), ('aborted', 'Aborted')], max_length=10)),
                ('message', models.TextField(blank=True)),
                ('sent_at', models.DateTimeField(null=True)),
                ('attempt', models.PositiveIntegerField(default=0)),
                ('lease_until', models.DateTimeField(null=True)),
                ('lost_leases', models.PositiveIntegerField(default=0)),
                ('percent', models.PositiveSmallIntegerField(null=True)),
                ('rows', models.PositiveBigIntegerField(null=True)),
                ('log', models.JSONField(default=list)),
                ('started_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('behind', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.activity')),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='activities', to='jobs.job')),
            ],
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['state'], name='jobs_job_state_7f24c5_idx'),
        ),
        migrations.AddIndex(
            model_name='activity',
            index=models.Index(fields=['state', 'job', 'position'], name='jobs_activi_state_45608f_idx'),
        ),
        migrations.AddConstraint(
            model_name='activity',
            constraint=models.UniqueConstraint(fields=('job', 'position'), name='one_activity_per_position'),
        ),
    ]
