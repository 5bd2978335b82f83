import pytest

from vibe_hooks.signals import paths


@pytest.mark.parametrize(
    "path",
    [
        "test_cart.py",
        "src/cart.spec.ts",
        "pkg/cart_test.go",
        "Shop/CartTests.swift",
        "ShopUITests/Launch.swift",
        "spec/support/shop.rb",
        "tests/fixtures/cart.json",
        "src/__snapshots__/cart.snap",
        "apps/web/e2e/login.ts",
    ],
)
def test_tests_and_what_lies_among_them(path):
    assert paths.is_test(path)


@pytest.mark.parametrize(
    "path", ["url/spec.py", "src/latest.py", "contest/entry.c", "docs/test-plan.md", "spec/api.md"]
)
def test_names_that_only_look_like_tests(path):
    assert not paths.is_test(path)


def test_a_lock_file_is_generated_and_its_manifest_belongs_to_the_build():
    assert paths.is_lock("web/pnpm-lock.yaml")
    assert paths.is_generated("Cargo.lock")
    assert not paths.is_lock("src/lock.py")
    assert paths.default_role("web/package.json") == paths.BUILD
