"""The reader's history: importing sites' exports, recording visits, and forgetting."""
