import datetime

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0005_simpler_jobs_and_plain_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="command",
            name="task",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.task"
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="reads_names_since",
            field=models.DateTimeField(default=datetime.datetime(2007, 1, 1, 0, 0, tzinfo=datetime.UTC)),
        ),
        migrations.AddField(
            model_name="task",
            name="found_paths",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="claim",
            name="source",
            field=models.TextField(
                choices=[
                    ("site", "Site"),
                    ("comment", "Comment"),
                    ("list", "List"),
                    ("assignee", "Assignee"),
                    ("organizer", "Organizer"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="TrackingLabel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("imported_at", models.DateTimeField()),
                ("cursors", models.JSONField(default=dict)),
                ("weight_spent", models.JSONField(default=dict)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="label", to="tracker.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TaskIssue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("body", models.TextField(default="")),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("open", "Open"),
                            ("completed", "Completed"),
                            ("not_planned", "Not Planned"),
                        ],
                        default="open",
                    ),
                ),
                ("has_label", models.BooleanField(default=True)),
                ("is_locked", models.BooleanField(default=False)),
                ("assignees", models.JSONField(default=list)),
                ("comment_count", models.PositiveIntegerField(default=0)),
                ("comment_ids", models.JSONField(default=list)),
                ("updated_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.repository"
                    ),
                ),
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="issue", to="tracker.task"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["repository", "number"], name="task_issue_by_number")],
            },
        ),
    ]
