"""The L rules: severity by location, and a medic's care."""
