package dev.weft.core.runtime;

import dev.weft.core.probe.Dispatcher;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.IllegalClassFormatException;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Loads a test's nested classes anew: woven, and on the {@link FakeClock}. */
final class WeavingLoader extends ClassLoader {
  private final String nestHost;
  private final FakeInstrumentation jvm;

  WeavingLoader(Class<?> nestHost, FakeInstrumentation jvm) {
    super(nestHost.getClassLoader());
    this.nestHost = nestHost.getName();
    this.jvm = jvm;
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.equals(nestHost) && !name.startsWith(nestHost + "$")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : weave(name);
  }

  private Class<?> weave(String name) throws ClassNotFoundException {
    String internalName = name.replace('.', '/');
    try (InputStream file = getResourceAsStream(internalName + ".class")) {
      byte[] bytes = onFakeClock(jvm.transform(this, internalName, file.readAllBytes()));
      // Again each time, because the first class that is woven connects the real clock.
      Dispatcher.connect(new FakeClock());
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException | IllegalClassFormatException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static byte[] onFakeClock(byte[] bytes) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new ClockCalls(super.visitMethod(access, name, descriptor, signature, thrown));
          }
        };
    new ClassReader(bytes).accept(methods, 0);
    return writer.toByteArray();
  }

  private static final class ClockCalls extends MethodVisitor {
    private static final String FAKE = Type.getInternalName(FakeClock.class);

    ClockCalls(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      switch (owner + "." + name) {
        case "java/lang/System.nanoTime" ->
            super.visitMethodInsn(opcode, FAKE, "now", descriptor, false);
        case "java/lang/Thread.sleep" ->
            super.visitMethodInsn(opcode, FAKE, "sleep", descriptor, false);
        default -> super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }
    }
  }
}
