/**
 * Turns Weft's telemetry into OTLP requests, as protobuf or JSON. Uses the receiver API and export;
 * does no I/O.
 */
package dev.weft.core.receiver.encoding;
