package dev.weft.core.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class HeapTest {
  @Test
  void lambdaThatRanOutOfMemoryAsItWasLinkedIsABrokenClass() {
    assertThat(Heap.isBrokenClass(new BootstrapMethodError(new OutOfMemoryError()))).isTrue();
  }

  @Test
  void otherFailuresAreNot() {
    assertThat(Heap.isBrokenClass(new OutOfMemoryError())).isFalse();
    assertThat(Heap.isBrokenClass(new IOException(new OutOfMemoryError()))).isFalse();
    assertThat(Heap.isBrokenClass(new BootstrapMethodError(new NoSuchMethodException()))).isFalse();
  }
}
