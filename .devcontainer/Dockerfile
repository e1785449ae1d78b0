# For Codespaces, for Docker on any machine, and for grading. Build it from the top of the checkout.
FROM debian:12
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates make
WORKDIR /course
COPY Makefile ./
COPY src src
RUN make setup
