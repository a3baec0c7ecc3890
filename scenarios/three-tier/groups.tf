resource "aws_security_group" "tier" {
  for_each    = toset(["balancer", "bastion", "app", "database", "cache"])
  name        = "${var.name}-${each.key}"
  description = "The ${each.key} hosts of ${var.name}"
  vpc_id      = aws_vpc.main.id
}

resource "aws_security_group_rule" "public" {
  for_each          = { http = 80, https = 443 }
  security_group_id = aws_security_group.tier["balancer"].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = each.value
  to_port           = each.value
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_security_group_rule" "office" {
  for_each          = var.office_ranges
  security_group_id = aws_security_group.tier["bastion"].id
  description       = each.key
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = [each.value]
}

resource "aws_security_group_rule" "updates" {
  security_group_id = aws_security_group.tier["app"].id
  type              = "egress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["0.0.0.0/0"]
}

# Each path between two groups is an egress rule on one and an ingress rule on the other.
locals {
  paths = {
    requests = { from = "balancer", to = "app", port = 8080 }
    shell    = { from = "bastion", to = "app", port = 22 }
    queries  = { from = "app", to = "database", port = 5432 }
    sessions = { from = "app", to = "cache", port = 6379 }
  }
}

resource "aws_security_group_rule" "leaving" {
  for_each                 = local.paths
  security_group_id        = aws_security_group.tier[each.value.from].id
  type                     = "egress"
  protocol                 = "tcp"
  from_port                = each.value.port
  to_port                  = each.value.port
  source_security_group_id = aws_security_group.tier[each.value.to].id
}

resource "aws_security_group_rule" "arriving" {
  for_each                 = local.paths
  security_group_id        = aws_security_group.tier[each.value.to].id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = each.value.port
  to_port                  = each.value.port
  source_security_group_id = aws_security_group.tier[each.value.from].id
}
