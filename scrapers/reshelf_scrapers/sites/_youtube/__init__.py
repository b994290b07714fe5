"""The two places where a watch page describes its videos: inline JSON and rendered markup."""
