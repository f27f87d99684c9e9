import pytest

from tracker.parsing.review_comments import meaning_of

CASES = {
    "aside": [
        "cc @carol",
        "/cc @carol @dan",
        "Thanks for the PR! cc @carol",
        "@carol could you take a look? It touches your part.",
        "Could you take a look, @carol?",
        "r? @teapot/docs",
        "麻烦 @carol 看一下",
        "/ok-to-test\r\n/assign @carol",
        "@tea-helper run the docs build",
        "> Is this right?\n\n@carol knows.",
        "LGTM, thanks @ann!",
        "👍",
        ":+1:",
        "+1",
        "Thanks Annika!",
        "LGTMeow 🐾",
        "LGTM，@carol 再看下",
        "LGTM. Will merge once CI is green.",
        "I'll take a look tomorrow",
        "CI: https://ci.example.org/job/1",
        "r? docs",
        "/assign @carol\nfor approval",
        "Thanks @ann, looks good to me. @carol can you merge?",
    ],
    "commented": [
        "Please fix the title.",
        "Please fix the title. cc @carol",
        "@Ann could you rebase?",
        "@carol is right. @ann, please change it.",
        "As @carol said, the label is wrong.",
        "cc @carol\n\nThe example does not run.",
        "`@property` is not needed here",
        "/hold\nThe table is broken.",
        "LGTM once the typo is fixed",
        "Write `/lgtm` only when you mean it",
        "/docs/index.md is missing",
        "标题不对，请修改",
        "@rustbot author",
        "/lgtm once you fix the typo",
        "Please fix the example as suggested by @carol",
        "@carol is right, please fix the example.",
        "I will merge when you have rebased",
        "Thanks, Rebase it first",
    ],
    "approved": [
        "/lgtm",
        "Thanks!\r\n/approve",
        "@bors r+ rollup",
        "bors r=carol",
        "@pytorchbot merge -f",
        "@bors: p=20 r+",
        "Thanks! @bors rollup r+",
    ],
    "changes_requested": ["@bors r-\nIt failed, please fix the example"],
    "dismissed": ["/lgtm cancel", "@bors r-"],
}


@pytest.mark.parametrize(
    ("body", "meaning"), [(body, name) for name, bodies in CASES.items() for body in bodies]
)
def test_what_a_reviewers_comment_means(body, meaning):
    assert meaning_of(body, "ann") == meaning
