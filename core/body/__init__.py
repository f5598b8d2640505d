"""What a human body adds to a skeleton: roles, heading, foot contacts, strides and retargeting."""
