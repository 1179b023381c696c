import django.db.models.deletion
import flowstudio.framework.encoding
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=50, unique=True)),
                ('uid', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('settings', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('sequence', models.PositiveBigIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.CharField(max_length=32)),
                ('partition', models.TextField(blank=True)),
                ('files', models.JSONField()),
                ('schema', models.JSONField()),
                ('rows', models.PositiveBigIntegerField()),
                ('digests', models.JSONField()),
                ('content', models.CharField(max_length=32)),
                ('imported_from', models.CharField(blank=True, max_length=32)),
                ('parts', models.JSONField(null=True)),
                ('warnings', models.JSONField(default=list)),
                ('job', models.PositiveBigIntegerField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Partition',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('item', models.CharField(max_length=32)),
                ('layout', models.CharField(blank=True, max_length=32)),
                ('partition', models.TextField(blank=True)),
                ('record', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats, null=True)),
                ('failure', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats, null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='partitions', to='projects.project')),
                ('version', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='projects.version')),
            ],
        ),
        migrations.CreateModel(
            name='Memo',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=50)),
                ('value', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memos', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'key'), name='one_memo_per_key')],
            },
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveBigIntegerField()),
                ('summary', models.TextField()),
                ('operations', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
                ('inverse', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
                ('status', models.CharField(choices=[('done', 'Done'), ('undone', 'Undone'), ('final', 'Final')], max_length=10)),
                ('status_since', models.PositiveBigIntegerField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'revision'), name='one_change_per_revision')],
            },
        ),
        migrations.CreateModel(
            name='StoredNode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('node', models.CharField(max_length=32)),
                ('data', models.JSONField(encoder=flowstudio.framework.encoding.KeepingFloats)),
                ('edited_at', models.DateTimeField()),
                ('edited_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='nodes', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'node'), name='one_node_per_id')],
            },
        ),
        migrations.AddIndex(
            model_name='version',
            index=models.Index(fields=['project', 'item', 'partition'], name='projects_ve_project_8be2d5_idx'),
        ),
        migrations.AddIndex(
            model_name='version',
            index=models.Index(fields=['project', 'item', 'imported_from'], name='projects_ve_project_05e9e3_idx'),
        ),
        migrations.AddConstraint(
            model_name='partition',
            constraint=models.UniqueConstraint(fields=('project', 'item', 'layout', 'partition'), name='one_row_per_partition'),
        ),
    ]
