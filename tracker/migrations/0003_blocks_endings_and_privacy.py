import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0002_pauses_and_changes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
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
        migrations.RemoveField(
            model_name="run",
            name="is_outdated",
        ),
        migrations.AddField(
            model_name="dismissal",
            name="places",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="bots",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="is_private",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="event",
            name="phase",
            field=models.TextField(default="running"),
        ),
        migrations.AddField(
            model_name="finding",
            name="places",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="link",
            name="holds",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="post",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tracker.person"
            ),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="base_ref",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="closes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="conflict_unknown_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="counted_title",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="doubted_commit",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_locked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_revert_unsure",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_reverted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="is_title_unsure",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="labels",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="landed_commit",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="may_have_landed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="other_titles",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="reverts",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="repository",
            name="checked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="repository",
            name="is_internal",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ruling",
            name="finisher",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tracker.person"
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="parent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="tracker.ruling",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="basis",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="run",
            name="findings_left_out",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="trackingissue",
            name="typed_names",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="trackingissue",
            name="weight_spent",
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
            name="kind",
            field=models.TextField(
                choices=[
                    ("pulls", "Pulls"),
                    ("comments", "Comments"),
                    ("people", "People"),
                    ("details", "Details"),
                    ("validate", "Validate"),
                    ("ending", "Ending"),
                    ("history", "History"),
                    ("publish", "Publish"),
                    ("prune", "Prune"),
                    ("ping", "Ping"),
                    ("heavy_ping", "Heavy Ping"),
                    ("clock", "Clock"),
                    ("email", "Email"),
                    ("scan", "Scan"),
                    ("rescan", "Rescan"),
                ]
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
        migrations.AlterField(
            model_name="preview",
            name="change",
            field=models.TextField(
                choices=[
                    ("added", "Added"),
                    ("modified", "Modified"),
                    ("renamed", "Renamed"),
                    ("removed", "Removed"),
                    ("unchanged", "Not changed, but affected"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="remark",
            name="is_maintainer",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="remark",
            name="kind",
            field=models.TextField(
                choices=[
                    ("approved", "Approved"),
                    ("changes_requested", "Asked for changes"),
                    ("commented", "Commented"),
                    ("dismissed", "Review dismissed"),
                    ("aside", "Aside"),
                ]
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
