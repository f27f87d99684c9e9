import datetime

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("title", models.TextField()),
                ("prefix", models.TextField()),
                ("instructions", models.TextField(default="")),
                (
                    "since",
                    models.DateTimeField(default=datetime.datetime(2007, 1, 1, 0, 0, tzinfo=datetime.UTC)),
                ),
                ("until", models.DateTimeField(null=True)),
                ("time_zone", models.TextField(default="UTC")),
                ("closed_at", models.DateTimeField(null=True)),
                ("exclusive", models.BooleanField(default=True)),
                ("claim_limit", models.PositiveIntegerField(default=10)),
                ("paths", models.JSONField(default=list)),
                ("response_hours", models.PositiveIntegerField(default=72)),
                ("remind_hours", models.PositiveIntegerField(default=120)),
                ("release_hours", models.PositiveIntegerField(default=168)),
                ("easy_points", models.PositiveIntegerField(default=2)),
                ("medium_points", models.PositiveIntegerField(default=5)),
                ("hard_points", models.PositiveIntegerField(default=10)),
                ("publish_since", models.DateTimeField(null=True)),
                ("language", models.TextField(default="")),
                ("is_ranked", models.BooleanField(default=True)),
                ("profile", models.TextField(default="")),
                ("is_sample", models.BooleanField(default=False)),
                ("version", models.PositiveBigIntegerField(default=0)),
                ("readings", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Repository",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("github_id", models.BigIntegerField(null=True)),
                ("private", models.BooleanField(default=False)),
                ("clone_url", models.TextField(default="")),
                ("is_sample", models.BooleanField(default=False)),
                ("etag", models.TextField(default="")),
                ("cursor", models.JSONField(default=dict)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="SampleLoad",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("loaded_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("pulls", "Pulls"),
                            ("comments", "Comments"),
                            ("people", "People"),
                            ("details", "Details"),
                            ("validate", "Validate"),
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
                ("subject", models.BigIntegerField()),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("not_before", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(null=True)),
                ("leased_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease", models.TextField(default="")),
                ("succeeded_at", models.DateTimeField(null=True)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "problem",
                    models.TextField(
                        choices=[
                            ("anonymous_limit", "Anonymous Limit"),
                            ("rate_limit", "Rate Limit"),
                            ("sparing", "Sparing"),
                            ("not_found", "Not Found"),
                            ("denied", "Denied"),
                            ("write_cap", "Write Cap"),
                            ("too_long", "Too Long"),
                            ("failed", "Failed"),
                        ],
                        default="",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "subject"), name="one_job_per_subject")
                ],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[("github", "Github"), ("local", "Local"), ("sample", "Sample")],
                        default="github",
                    ),
                ),
                ("github_id", models.BigIntegerField(null=True, unique=True)),
                ("login", models.TextField()),
                ("looked_up", models.BooleanField(default=False)),
                ("email", models.TextField(default="")),
                ("language", models.TextField(default="")),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="person",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            (
                                "reminder",
                                "Are you still working on task %(id)s? Say so or push, or it will be freed for others.",
                            ),
                            (
                                "expired",
                                "Task %(id)s was freed after a time without news. Claim it again if you like.",
                            ),
                            ("taken_over", "Someone took over task %(id)s after a time without news."),
                            ("assigned", "An organizer gave you task %(id)s."),
                            ("revoked", "An organizer released your claim on task %(id)s."),
                            ("withdrawn", "The organizers withdrew task %(id)s."),
                            ("flagged", "Task %(id)s was flagged as wrong."),
                            ("fixed_elsewhere", "Task %(id)s was fixed outside the event."),
                            ("not_fixed", "Task %(id)s is merged, but what the scan found is still there."),
                        ]
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_read", models.BooleanField(default=False)),
                ("owes_email", models.BooleanField(default=False)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.TextField(
                        choices=[
                            ("organizer", "Organizer"),
                            ("reviewer", "Reviewer"),
                            ("contributor", "Invited contributor"),
                        ]
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField(default="")),
                ("scan", models.JSONField(default=dict)),
                (
                    "stage",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting for a worker"),
                            ("fetching", "Fetching the repository"),
                            ("checking", "Checking"),
                        ],
                        default="waiting",
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("failure", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Command",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("comment_id", models.BigIntegerField()),
                ("intents", models.JSONField(default=dict)),
                ("unclear", models.BooleanField(default=False)),
                ("accepted", models.JSONField(default=dict)),
                ("refusals", models.JSONField(default=dict)),
                ("updated_at", models.DateTimeField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="commands",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="commands",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(default="")),
                ("digest", models.TextField(unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("login", models.TextField()),
                ("github_id", models.BigIntegerField(null=True, unique=True)),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="tracker.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PullRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.TextField()),
                ("partial", models.BooleanField()),
                (
                    "state",
                    models.TextField(choices=[("open", "Open"), ("closed", "Closed"), ("merged", "Merged")]),
                ),
                ("draft", models.BooleanField()),
                ("head_sha", models.TextField()),
                ("base_sha", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("requested_reviewer", models.TextField(default="")),
                ("is_by_regular", models.BooleanField(default=False)),
                ("seen_at", models.DateTimeField(null=True)),
                ("pushed_after", models.DateTimeField(null=True)),
                ("pushed_by", models.DateTimeField(null=True)),
                ("conflict_cleared_at", models.DateTimeField(null=True)),
                ("draft_changed_at", models.DateTimeField(null=True)),
                ("details_of", models.DateTimeField(null=True)),
                ("etags", models.JSONField(default=dict)),
                ("additions", models.PositiveIntegerField(null=True)),
                ("deletions", models.PositiveIntegerField(null=True)),
                ("conflict_since", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="pulls",
                        to="tracker.person",
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pulls",
                        to="tracker.repository",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Intake",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="intake", to="tracker.event"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="intake",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.TextField()),
                ("reason", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="dismissals",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="tracker.event",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="assignments",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.TextField(
                        choices=[
                            ("reviews", "Reviews"),
                            ("line_comments", "Line Comments"),
                            ("comments", "Comments"),
                        ]
                    ),
                ),
                ("github_id", models.BigIntegerField()),
                ("is_maintainer", models.BooleanField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("approved", "Approved"),
                            ("changes_requested", "Asked for changes"),
                            ("commented", "Commented"),
                            ("dismissed", "Review dismissed"),
                        ]
                    ),
                ),
                ("commit_sha", models.TextField()),
                ("names_commit", models.BooleanField()),
                ("next_push_at", models.DateTimeField(null=True)),
                ("at", models.DateTimeField()),
                ("noticed_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remarks",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remarks",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("key", models.TextField()),
                ("version", models.TextField(default="")),
                ("comment_id", models.BigIntegerField(null=True)),
                ("is_unsure", models.BooleanField(default=False)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "problem",
                    models.TextField(
                        choices=[
                            ("anonymous_limit", "Anonymous Limit"),
                            ("rate_limit", "Rate Limit"),
                            ("sparing", "Sparing"),
                            ("not_found", "Not Found"),
                            ("denied", "Denied"),
                            ("write_cap", "Write Cap"),
                            ("too_long", "Too Long"),
                            ("failed", "Failed"),
                        ],
                        default="",
                    ),
                ),
                ("failed_at", models.DateTimeField(null=True)),
                ("retry_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="posts", to="tracker.event"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.repository"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="proposal_repository",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracker.repository",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="repositories",
            field=models.ManyToManyField(related_name="events", to="tracker.repository"),
        ),
        migrations.AddField(
            model_name="event",
            name="scanned_repository",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracker.repository",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="source_repository",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracker.repository",
            ),
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("assign", "Assign"),
                            ("release", "Release"),
                            ("link", "Link"),
                            ("unlink", "Unlink"),
                            ("status", "Status"),
                            ("credit", "Credit"),
                            ("ignore", "Ignore"),
                        ]
                    ),
                ),
                (
                    "status",
                    models.IntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "Claimed"),
                            (2, "Proposal open"),
                            (3, "Proposal accepted"),
                            (4, "In review"),
                            (5, "Partly done"),
                            (6, "Done"),
                            (7, "Withdrawn"),
                        ],
                        null=True,
                    ),
                ),
                ("matter", models.TextField(default="")),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="tracker.event",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("head_sha", models.TextField()),
                ("is_outdated", models.BooleanField(default=False)),
                ("paths", models.JSONField(default=list)),
                ("committed_at", models.DateTimeField(null=True)),
                ("pages", models.PositiveIntegerField(default=0)),
                (
                    "failure",
                    models.TextField(
                        choices=[
                            ("fetch", "Its commits could not be fetched. This will be tried again."),
                            (
                                "source",
                                "The library's source could not be fetched to compare. This will be tried again.",
                            ),
                            ("limit", "Its pages took too long to check."),
                            (
                                "config",
                                "The base branch has a faulty [tool.docathon]. docathon lint names the fault.",
                            ),
                            ("crash", "The check failed. The server's log has the cause."),
                        ],
                        default="",
                    ),
                ),
                ("finished_at", models.DateTimeField()),
                ("errors_cleared_at", models.DateTimeField(null=True)),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="tracker.pullrequest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preview",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                (
                    "change",
                    models.TextField(
                        choices=[
                            ("added", "Added"),
                            ("modified", "Modified"),
                            ("removed", "Removed"),
                            ("unchanged", "Not changed, but affected"),
                        ]
                    ),
                ),
                ("rows", models.JSONField()),
                ("html", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="previews", to="tracker.run"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("blob", models.TextField()),
                ("media_type", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="tracker.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                ("line", models.PositiveIntegerField()),
                ("rule", models.TextField()),
                (
                    "severity",
                    models.TextField(
                        choices=[("error", "Error"), ("warning", "Warning"), ("style", "Style")]
                    ),
                ),
                ("messages", models.JSONField()),
                ("fix", models.JSONField(null=True)),
                ("fingerprint", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="tracker.run"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SetAsideLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "listed_status",
                    models.IntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "Claimed"),
                            (2, "Proposal open"),
                            (3, "Proposal accepted"),
                            (4, "In review"),
                            (5, "Partly done"),
                            (6, "Done"),
                            (7, "Withdrawn"),
                        ]
                    ),
                ),
                ("listed_repository", models.TextField()),
                ("listed_number", models.PositiveIntegerField(null=True)),
                (
                    "listed_person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tracker.person",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="set_aside",
                        to="tracker.ruling",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shares",
                        to="tracker.person",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shares",
                        to="tracker.ruling",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.TextField()),
                ("sort_key", models.TextField()),
                ("title", models.TextField()),
                ("url", models.TextField(default="")),
                ("track", models.TextField(default="")),
                ("difficulty", models.TextField(default="")),
                ("reviewer", models.TextField(default="")),
                ("paths", models.JSONField(default=list)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "pinned_status",
                    models.IntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "Claimed"),
                            (2, "Proposal open"),
                            (3, "Proposal accepted"),
                            (4, "In review"),
                            (5, "Partly done"),
                            (6, "Done"),
                            (7, "Withdrawn"),
                        ],
                        null=True,
                    ),
                ),
                ("is_from_site", models.BooleanField(default=False)),
                ("is_listed", models.BooleanField(default=False)),
                ("as_listed", models.JSONField(default=dict)),
                ("faults", models.TextField(default="")),
                ("is_fixed", models.BooleanField(null=True)),
                ("rescanned_at", models.DateTimeField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="tracker.event"
                    ),
                ),
            ],
            options={
                "ordering": ["sort_key"],
            },
        ),
        migrations.AddField(
            model_name="ruling",
            name="task",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rulings",
                to="tracker.task",
            ),
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("idle_since", models.DateTimeField()),
                ("is_stale", models.BooleanField(default=False)),
                ("is_released", models.BooleanField(default=False)),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.notice"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="tracker.person",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="tracker.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="notice",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="tracker.task"
            ),
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "listed_status",
                    models.IntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "Claimed"),
                            (2, "Proposal open"),
                            (3, "Proposal accepted"),
                            (4, "In review"),
                            (5, "Partly done"),
                            (6, "Done"),
                            (7, "Withdrawn"),
                        ],
                        null=True,
                    ),
                ),
                ("listed_repository", models.TextField(default="")),
                ("listed_number", models.PositiveIntegerField(null=True)),
                ("looked_up", models.BooleanField(default=False)),
                (
                    "listed_person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="listed_links",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="tracker.pullrequest",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="tracker.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.TextField(
                        choices=[
                            ("site", "Site"),
                            ("comment", "Comment"),
                            ("list", "List"),
                            ("organizer", "Organizer"),
                        ]
                    ),
                ),
                ("exclusive", models.BooleanField(default=False)),
                ("since", models.DateTimeField()),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "end",
                    models.TextField(
                        choices=[
                            ("released", "Released"),
                            ("retracted", "Retracted"),
                            ("revoked", "Revoked"),
                            ("expired", "Expired"),
                            ("taken_over", "Taken Over"),
                            ("merged", "Merged"),
                        ],
                        default="",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="tracker.person",
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ended_claims",
                        to="tracker.ruling",
                    ),
                ),
                (
                    "granted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="granted_claims",
                        to="tracker.ruling",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="tracker.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Award",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("repository", models.TextField(default="")),
                ("number", models.PositiveIntegerField(null=True)),
                (
                    "level",
                    models.TextField(
                        choices=[
                            ("", "No difficulty"),
                            ("easy", "Easy"),
                            ("medium", "Medium"),
                            ("hard", "Hard"),
                        ]
                    ),
                ),
                ("full_points", models.PositiveIntegerField()),
                ("percent", models.PositiveSmallIntegerField(null=True)),
                ("is_late", models.BooleanField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="awards",
                        to="tracker.person",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="awards", to="tracker.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verb",
                    models.TextField(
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
                        ]
                    ),
                ),
                ("at", models.DateTimeField()),
                ("reason", models.TextField(default="")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity",
                        to="tracker.event",
                    ),
                ),
                (
                    "organizer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tracker.person",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="activity",
                        to="tracker.person",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tracker.pullrequest",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity",
                        to="tracker.ruling",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity",
                        to="tracker.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrackingIssue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("imported_at", models.DateTimeField()),
                ("comment_pages", models.JSONField(default=list)),
                ("body", models.TextField(default="")),
                ("etag", models.TextField(default="")),
                ("rows_digest", models.TextField(default="")),
                ("rows_problem", models.TextField(default="")),
                ("last_heard", models.JSONField(default=dict)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="issue", to="tracker.event"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tracker.repository"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Write",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("board", "Updated the tracking issue"),
                            ("comment", "Posted a comment"),
                            ("edit", "Edited its comment"),
                            ("reaction", "Reacted to a sign-up"),
                            ("suggestions", "Suggested fixes"),
                            ("status", "Set a commit status"),
                        ]
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("error", models.TextField(default="")),
                ("login", models.TextField(default="")),
                ("body_read", models.TextField(default="")),
                ("digest_written", models.TextField(default="")),
                ("body_replaced", models.TextField(null=True)),
                ("owes_repair", models.BooleanField(default=False)),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="writes", to="tracker.post"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(django.db.models.functions.text.Lower("login"), name="person_login"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("event", "person"), name="one_role_per_event"),
        ),
        migrations.AddConstraint(
            model_name="command",
            constraint=models.UniqueConstraint(
                fields=("event", "comment_id"), name="one_command_per_comment"
            ),
        ),
        migrations.AddConstraint(
            model_name="intake",
            constraint=models.UniqueConstraint(fields=("event", "pull"), name="taken_in_once"),
        ),
        migrations.AddConstraint(
            model_name="dismissal",
            constraint=models.UniqueConstraint(
                fields=("event", "pull", "fingerprint"), name="one_dismissal_per_finding"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("event", "pull"), name="one_assignment_per_pull"),
        ),
        migrations.AddConstraint(
            model_name="remark",
            constraint=models.UniqueConstraint(
                fields=("pull", "source", "github_id"), name="one_remark_per_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="pullrequest",
            constraint=models.UniqueConstraint(fields=("repository", "number"), name="one_pull_per_number"),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(
                fields=("event", "repository", "number", "key"), name="one_post"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("pull", "head_sha"), name="one_run_per_head"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("event", "sort_key"), name="one_task_per_id"),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=models.UniqueConstraint(fields=("task", "person"), name="one_reminder_each"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("listed_status", None)), fields=("task", "pull"), name="named_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("listed_status", None), ("pull", None), _negated=True),
                name="named_or_listed",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("task", "person"), name="one_claim_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None), ("exclusive", True)),
                fields=("task",),
                name="one_holder",
            ),
        ),
        migrations.AddIndex(
            model_name="activity",
            index=models.Index(fields=["event", "-at", "-id"], name="latest_activity"),
        ),
    ]
