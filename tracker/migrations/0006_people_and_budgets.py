import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0005_pull_requests"),
    ]

    operations = [
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.TextField(unique=True)),
                ("places", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="phase",
            field=models.TextField(default="running"),
        ),
        migrations.AddField(
            model_name="post",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tracker.person"
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="finisher",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tracker.person"
            ),
        ),
        migrations.AddField(
            model_name="trackingissue",
            name="typed_names",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="activity",
            name="verb",
            field=models.TextField(
                choices=[
                    ("claimed", "Claimed"),
                    ("listed", "Shown on the imported list"),
                    ("refused", "Sign-up refused"),
                    ("released", "Released"),
                    ("retracted", "Sign-up edited or deleted"),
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
                    ("ignore", "Marked as dealt with"),
                    ("undone", "Ruling undone"),
                    ("people_merged", "Two records merged"),
                    ("event_closed", "Event closed"),
                    ("event_reopened", "Event reopened"),
                    ("setting", "Setting changed"),
                    ("kept_private", "Event kept private"),
                    ("repository_removed", "Repository removed"),
                    ("blocked", "Blocked"),
                    ("unblocked", "Unblocked"),
                    ("flooded", "Too many comments: some were not read"),
                    ("not_on_github", "Taken off the team: GitHub knows no such login"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="claim",
            name="end",
            field=models.TextField(
                choices=[
                    ("released", "Released"),
                    ("retracted", "Retracted"),
                    ("revoked", "Revoked"),
                    ("blocked", "Blocked"),
                    ("expired", "Expired"),
                    ("taken_over", "Taken Over"),
                    ("merged", "Merged"),
                ],
                default="",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="problem",
            field=models.TextField(
                choices=[
                    ("anonymous_limit", "Anonymous Limit"),
                    ("rate_limit", "Rate Limit"),
                    ("sparing", "Sparing"),
                    ("not_found", "Not Found"),
                    ("denied", "Denied"),
                    ("write_cap", "Write Cap"),
                    ("locked", "Locked"),
                    ("rejected", "Rejected"),
                    ("failed", "Failed"),
                    ("internal", "Internal"),
                ],
                default="",
            ),
        ),
        migrations.AlterField(
            model_name="post",
            name="problem",
            field=models.TextField(
                choices=[
                    ("anonymous_limit", "Anonymous Limit"),
                    ("rate_limit", "Rate Limit"),
                    ("sparing", "Sparing"),
                    ("not_found", "Not Found"),
                    ("denied", "Denied"),
                    ("write_cap", "Write Cap"),
                    ("locked", "Locked"),
                    ("rejected", "Rejected"),
                    ("failed", "Failed"),
                    ("internal", "Internal"),
                ],
                default="",
            ),
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blocks",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
    ]
