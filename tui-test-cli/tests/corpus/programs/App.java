/** Saves after a line. With `broken` it then throws. */
public class App {
    public static void main(String[] words) throws Exception {
        System.out.println("ready");
        System.in.read();
        System.out.println("Saved");
        if (java.util.Arrays.asList(words).contains("broken")) {
            throw new IllegalStateException("the journal has no room for another entry");
        }
    }
}
