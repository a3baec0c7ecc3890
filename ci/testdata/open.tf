variable "description" {
  default = "web"
}

resource "aws_security_group" "web" {
  description = var.description

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["0.0.0.0/0"]
  }
}
