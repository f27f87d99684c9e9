import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tracker", "0004_privacy"),
    ]

    operations = [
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
            name="is_locked",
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
            name="later_titles",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="may_have_landed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="reverts",
            field=models.PositiveIntegerField(null=True),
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
                ]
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
    ]
