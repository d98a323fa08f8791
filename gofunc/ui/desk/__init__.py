"""The review desk: one component that holds the row in hand, the keys and all that is typed."""
