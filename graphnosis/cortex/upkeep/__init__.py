"""The passes as the cortex runs them: take a snapshot, have it planned, and apply the plan."""
