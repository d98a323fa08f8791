"""What curators need beside a score: rules, evidence, decisions and exports."""
