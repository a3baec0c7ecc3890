resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
  tags   = { Name = var.name }
}

resource "aws_route_table" "web" {
  vpc_id = aws_vpc.main.id
  tags   = { Name = "${var.name}-web" }
}

resource "aws_route" "internet" {
  route_table_id         = aws_route_table.web.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_route_table_association" "web" {
  count          = length(local.zones)
  subnet_id      = aws_subnet.web[count.index].id
  route_table_id = aws_route_table.web.id
}

resource "aws_route_table" "app" {
  count  = length(local.zones)
  vpc_id = aws_vpc.main.id
  tags   = { Name = "${var.name}-app-${local.zones[count.index]}" }
}

resource "aws_route_table_association" "app" {
  count          = length(local.zones)
  subnet_id      = aws_subnet.app[count.index].id
  route_table_id = aws_route_table.app[count.index].id
}

resource "aws_eip" "nat" {
  count = var.nat_gateway ? 1 : 0
}

resource "aws_nat_gateway" "main" {
  count         = var.nat_gateway ? 1 : 0
  subnet_id     = aws_subnet.web[0].id
  allocation_id = aws_eip.nat[0].id
  depends_on    = [aws_internet_gateway.main]
}

resource "aws_route" "nat" {
  count                  = var.nat_gateway ? length(local.zones) : 0
  route_table_id         = aws_route_table.app[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.main[0].id
}

# The data tier has no way out. Saying so lets a plan notice a route added by hand.
resource "aws_route_table" "data" {
  vpc_id = aws_vpc.main.id
  route  = []
  tags   = { Name = "${var.name}-data" }
}

resource "aws_route_table_association" "data" {
  count          = length(local.zones)
  subnet_id      = aws_subnet.data[count.index].id
  route_table_id = aws_route_table.data.id
}
