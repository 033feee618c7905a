package dev.weft.core.weave;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * The variables that weaving adds to a method, and the stack map frames that declare them.
 *
 * <p>They all come after the host's own, which are never moved or written. The JVM words a {@code
 * NullPointerException} from the number of a variable's slot, and from whether it was ever written.
 */
final class AddedLocals {
  static final Type OBJECT = Type.getObjectType("java/lang/Object");

  private static final int MAJOR_VERSION_OFFSET = 6;

  private final MethodVisitor out;
  private final boolean hasFrames;
  private final boolean inConstructor;
  private final int hostSlots;
  private final List<Object> parameters = new ArrayList<>();
  private final List<Object> added = new ArrayList<>();
  private int slots;

  AddedLocals(MethodVisitor out, ClassReader file, ClassFile.Method method, int hostSlots) {
    this.out = out;
    this.hasFrames = file.readUnsignedShort(MAJOR_VERSION_OFFSET) >= Opcodes.V1_6;
    this.inConstructor = method.isConstructor();
    this.hostSlots = hostSlots;
    this.slots = hostSlots;
    if (!method.isStatic()) {
      parameters.add(inConstructor ? Opcodes.UNINITIALIZED_THIS : file.getClassName());
    }
    for (Type parameter : Type.getArgumentTypes(method.descriptor)) {
      parameters.add(inFrame(parameter));
    }
  }

  /** Returns the slot of a new variable, which must be set before the next frame. */
  int add(Type type) {
    added.add(inFrame(type));
    slots += type.getSize();
    return slots - type.getSize();
  }

  /** Like {@link #add}, for a copy of {@code this}, which a constructor has yet to initialise. */
  int addThis() {
    added.add(inConstructor ? Opcodes.UNINITIALIZED_THIS : inFrame(OBJECT));
    return slots++;
  }

  /** The number of slots that the host's variables and the added ones take together. */
  int slots() {
    return slots;
  }

  void frameBeforeBody(Type... stack) {
    frame(parameters, inFrame(stack));
  }

  void frameInBody(int localCount, Object[] locals, int stackCount, Object[] stack) {
    frame(Arrays.asList(locals).subList(0, localCount), Arrays.copyOf(stack, stackCount));
  }

  void frameAfterBody(Type... stack) {
    frame(Collections.emptyList(), inFrame(stack));
  }

  private void frame(List<Object> hostLocals, Object[] stack) {
    if (!hasFrames) {
      return;
    }
    List<Object> locals = new ArrayList<>(hostLocals);
    int used =
        locals.size()
            + Collections.frequency(locals, Opcodes.LONG)
            + Collections.frequency(locals, Opcodes.DOUBLE);
    locals.addAll(Collections.nCopies(hostSlots - used, Opcodes.TOP));
    locals.addAll(added);
    if (!hostLocals.contains(Opcodes.UNINITIALIZED_THIS)) {
      Collections.replaceAll(locals, Opcodes.UNINITIALIZED_THIS, inFrame(OBJECT));
    }
    out.visitFrame(Opcodes.F_NEW, locals.size(), locals.toArray(), stack.length, stack);
  }

  private static Object[] inFrame(Type[] types) {
    Object[] all = new Object[types.length];
    for (int i = 0; i < all.length; i++) {
      all[i] = inFrame(types[i]);
    }
    return all;
  }

  private static Object inFrame(Type type) {
    switch (type.getSort()) {
      case Type.OBJECT:
      case Type.ARRAY:
        return type.getInternalName();
      case Type.LONG:
        return Opcodes.LONG;
      case Type.DOUBLE:
        return Opcodes.DOUBLE;
      case Type.FLOAT:
        return Opcodes.FLOAT;
      default:
        return Opcodes.INTEGER;
    }
  }
}
