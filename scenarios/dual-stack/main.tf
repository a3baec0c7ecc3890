# The public subnet is reachable over both IP versions. The private one can
# only call out, and only over IPv6.

resource "aws_vpc" "main" {
  cidr_block                       = "10.30.0.0/16"
  assign_generated_ipv6_cidr_block = true
}

resource "aws_subnet" "tier" {
  for_each        = { public = 0, private = 1 }
  vpc_id          = aws_vpc.main.id
  cidr_block      = cidrsubnet(aws_vpc.main.cidr_block, 8, each.value)
  ipv6_cidr_block = cidrsubnet(aws_vpc.main.ipv6_cidr_block, 8, each.value)
  tags            = { Name = each.key }
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_egress_only_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }

  route {
    ipv6_cidr_block = "::/0"
    gateway_id      = aws_internet_gateway.main.id
  }
}

resource "aws_route_table" "private" {
  vpc_id = aws_vpc.main.id

  route {
    ipv6_cidr_block        = "::/0"
    egress_only_gateway_id = aws_egress_only_internet_gateway.main.id
  }
}

resource "aws_route_table_association" "tier" {
  for_each       = { public = aws_route_table.public.id, private = aws_route_table.private.id }
  subnet_id      = aws_subnet.tier[each.key].id
  route_table_id = each.value
}

resource "aws_network_acl" "private" {
  vpc_id     = aws_vpc.main.id
  subnet_ids = [aws_subnet.tier["private"].id]
}

resource "aws_network_acl_rule" "private" {
  for_each = {
    replies  = { number = 100, egress = false, from = 1024, to = 65535, range = "::/0" }
    https    = { number = 100, egress = true, from = 443, to = 443, range = "::/0" }
    internal = { number = 110, egress = true, from = 1024, to = 65535, range = aws_vpc.main.ipv6_cidr_block }
  }

  network_acl_id  = aws_network_acl.private.id
  rule_number     = each.value.number
  egress          = each.value.egress
  rule_action     = "allow"
  protocol        = "tcp"
  from_port       = each.value.from
  to_port         = each.value.to
  ipv6_cidr_block = each.value.range
}

resource "aws_security_group" "edge" {
  name   = "edge"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol         = "tcp"
    from_port        = 443
    to_port          = 443
    cidr_blocks      = ["0.0.0.0/0"]
    ipv6_cidr_blocks = ["::/0"]
  }

  egress {
    protocol         = "tcp"
    from_port        = 8080
    to_port          = 8080
    ipv6_cidr_blocks = [aws_subnet.tier["private"].ipv6_cidr_block]
  }
}

resource "aws_security_group" "worker" {
  name   = "worker"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol        = "tcp"
    from_port       = 8080
    to_port         = 8080
    security_groups = [aws_security_group.edge.id]
  }

  egress {
    protocol         = "tcp"
    from_port        = 443
    to_port          = 443
    ipv6_cidr_blocks = ["::/0"]
  }
}
