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
        migrations.AddField(
            model_name="task",
            name="issue_closed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="issue_state",
            field=models.TextField(
                choices=[
                    ("", "None"),
                    ("open", "Open"),
                    ("completed", "Completed"),
                    ("not_planned", "Not Planned"),
                ],
                default="",
            ),
        ),
        migrations.AlterField(
            model_name="activity",
            name="verb",
            field=models.TextField(
                choices=[
                    ("claimed", "Claimed"),
                    ("listed", "Named in the imported list"),
                    ("assignee", "Assigned on GitHub"),
                    ("issue_closed", "Issue closed as completed"),
                    ("issue_reopened", "Issue reopened"),
                    ("refused", "Claim comment refused"),
                    ("released", "Released"),
                    ("retracted", "Claim comment edited or deleted"),
                    ("withdrawn", "Task withdrawn"),
                    ("restored", "Task restored"),
                    ("opened", "Pull request opened"),
                    ("reopened", "Pull request reopened"),
                    ("closed", "Pull request closed"),
                    ("merged", "Pull request merged"),
                    ("reverted", "Pull request reverted"),
                    ("unlinked", "Pull request no longer names this task"),
                    ("still_working", "Still working"),
                    ("reminded", "Reminded"),
                    ("stale", "Claim marked as stale"),
                    ("expired", "Idle claim released"),
                    ("taken_over", "Stale claim taken over"),
                    ("flagged", "Flagged as wrong"),
                    ("added", "Task added"),
                    ("edited", "Task edited"),
                    ("assign", "Task assigned"),
                    ("revoked", "Claim released by an organizer"),
                    ("link", "Pull request linked"),
                    ("unlink", "Pull request unlinked"),
                    ("status", "Status set"),
                    ("credit", "Credit set"),
                    ("ignore", "Marked as resolved"),
                    ("undone", "Correction undone"),
                    ("people_merged", "Two records merged"),
                    ("event_closed", "Event closed"),
                    ("event_reopened", "Event reopened"),
                    ("setting", "Setting changed"),
                    ("kept_private", "Event kept private"),
                    ("repository_removed", "Repository removed"),
                    ("blocked", "Blocked"),
                    ("unblocked", "Unblocked"),
                    ("flooded", "Too many comments: some were not read"),
                    ("not_on_github", "Removed from the team: this login does not exist on GitHub"),
                ]
            ),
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
        migrations.AlterField(
            model_name="write",
            name="kind",
            field=models.TextField(
                choices=[
                    ("board", "Updated the tracking issue"),
                    ("comment", "Posted a comment"),
                    ("edit", "Edited its comment"),
                    ("reaction", "Reacted to a claim comment"),
                    ("assignee", "Changed an issue's assignees"),
                    ("suggestions", "Suggested fixes"),
                    ("status", "Set a commit status"),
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
                ("held_back", models.JSONField(default=dict)),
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
                ("has_label", models.BooleanField(default=True)),
                ("is_locked", models.BooleanField(default=False)),
                ("assignees", models.JSONField(default=list)),
                ("comment_count", models.PositiveIntegerField(default=0)),
                ("comment_ids", models.JSONField(default=list)),
                ("updated_at", models.DateTimeField()),
                ("assigned_at", models.DateTimeField(null=True)),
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
