package dev.weft.core.rules;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The packs as the build has parsed them. In a JVM that has just started, loading the YAML parser
 * and running it over the packs would be a third of Weft's start-up. The format never leaves one
 * jar.
 */
public final class ParsedPacks {
  static final String SUFFIX = ".parsed";

  private static final int TEXT = 0;
  private static final int LIST = 1;
  private static final int MAPPING = 2;

  private ParsedPacks() {}

  /** For the build: writes every pack, and a list of them, into the given folder. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Paths.get(arguments[0]));
    List<String> index = new ArrayList<>();
    for (String pack : Packs.names()) {
      index.add(Packs.fileOf(pack));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      write(Source.read(pack, null).parse(pack, new SizeLimits()), new DataOutputStream(bytes));
      Files.write(folder.resolve(pack + SUFFIX), bytes.toByteArray());
    }
    Files.write(folder.resolve(Packs.INDEX), index);
  }

  static Node read(byte[] parsed) {
    try {
      return read(new DataInputStream(new ByteArrayInputStream(parsed)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Node node, DataOutputStream out) throws IOException {
    out.writeUTF(node.checked().place);
    if (node.items != null) {
      out.writeByte(LIST);
      out.writeShort(node.items.size());
      for (Node item : node.items) {
        write(item, out);
      }
    } else if (node.entries != null) {
      out.writeByte(MAPPING);
      out.writeShort(node.entries.size());
      for (Map.Entry<String, Node.Entry> entry : node.entries.entrySet()) {
        out.writeUTF(entry.getKey());
        out.writeUTF(entry.getValue().place);
        write(entry.getValue().value, out);
      }
    } else {
      out.writeByte(TEXT);
      out.writeUTF(String.valueOf(node.text));
    }
  }

  private static Node read(DataInputStream in) throws IOException {
    String place = in.readUTF();
    int form = in.readByte();
    if (form == LIST) {
      List<Node> items = new ArrayList<>();
      for (int left = in.readShort(); left > 0; left--) {
        items.add(read(in));
      }
      return new Node(place, null, items, null, null);
    } else if (form == MAPPING) {
      Map<String, Node.Entry> entries = new LinkedHashMap<>();
      for (int left = in.readShort(); left > 0; left--) {
        entries.put(in.readUTF(), new Node.Entry(in.readUTF(), read(in)));
      }
      return new Node(place, null, null, entries, null);
    }
    return new Node(place, in.readUTF(), null, null, null);
  }
}
