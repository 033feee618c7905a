# The time from sending a Kafka record to its acknowledgement, and traceparent in the record's headers.
rules:
  # After the interceptors, which may replace the record.
  - trace: org.apache.kafka.clients.producer.KafkaProducer#doSend
    name: kafka.send
    kind: client
    span: "send {arg0.topic}"
    carrier: arg0.headers
    constants:
      messaging.system: kafka
    attributes:
      messaging.destination.name: arg0.topic
    # A record that is refused before it joins a batch gets a future that has already failed.
    error: result.exception.cause | null
    # The host's callback may be null or shared, so the item is the producer's own wrapper around it.
    deferred_by:
      method: org.apache.kafka.clients.producer.internals.ProducerBatch$Thunk#new
      item: arg0
    until:
      method: org.apache.kafka.clients.producer.KafkaProducer${AppendCallbacks,InterceptorCallback}#onCompletion
      item: this
      error: arg1
      details:
        messaging.destination.partition.id: arg0.partition()
        messaging.kafka.offset: arg0.offset()
    traces_per_second: 50
