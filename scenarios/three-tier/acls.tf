locals {
  # ACLs are stateless, so replies need an entry of their own, on ports 1024 to 65535.
  web_entries = {
    http    = { number = 100, egress = false, from = 80, to = 80 }
    https   = { number = 110, egress = false, from = 443, to = 443 }
    ssh     = { number = 120, egress = false, from = 22, to = 22 }
    replies = { number = 130, egress = false, from = 1024, to = 65535 }
    out     = { number = 100, egress = true, from = 1, to = 65535 }
  }

  app_entries = {
    ssh      = { number = 100, egress = false, from = 22, to = 22, range = local.ranges.web }
    replies  = { number = 110, egress = false, from = 1024, to = 65535, range = "0.0.0.0/0" }
    https    = { number = 100, egress = true, from = 443, to = 443, range = "0.0.0.0/0" }
    internal = { number = 110, egress = true, from = 1024, to = 65535, range = var.cidr }
  }
}

resource "aws_network_acl" "web" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = aws_subnet.web[*].id
  tags       = { Name = "${var.name}-web" }
}

resource "aws_network_acl_rule" "web" {
  for_each       = local.web_entries
  network_acl_id = aws_network_acl.web.id
  rule_number    = each.value.number
  egress         = each.value.egress
  rule_action    = "allow"
  protocol       = "tcp"
  from_port      = each.value.from
  to_port        = each.value.to
  cidr_block     = "0.0.0.0/0"
}

resource "aws_network_acl" "app" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = aws_subnet.app[*].id
  tags       = { Name = "${var.name}-app" }
}

resource "aws_network_acl_rule" "app" {
  for_each       = local.app_entries
  network_acl_id = aws_network_acl.app.id
  rule_number    = each.value.number
  egress         = each.value.egress
  rule_action    = "allow"
  protocol       = "tcp"
  from_port      = each.value.from
  to_port        = each.value.to
  cidr_block     = each.value.range
}

resource "aws_network_acl" "data" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = aws_subnet.data[*].id
  tags       = { Name = "${var.name}-data" }

  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    from_port  = 5432
    to_port    = 5432
    cidr_block = local.ranges.app
  }

  ingress {
    rule_no    = 110
    action     = "allow"
    protocol   = "tcp"
    from_port  = 6379
    to_port    = 6379
    cidr_block = local.ranges.app
  }

  egress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    from_port  = 1024
    to_port    = 65535
    cidr_block = local.ranges.app
  }
}
