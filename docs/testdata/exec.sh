mkdir examples
cp -R "$CHECKOUT/examples/acceptance" examples/
