// Times a parser that ANTLR has generated, once it is warm, and counts the rules in its tree.
//
// Usage: java Race LEXER PARSER START INPUT

import java.nio.file.Files;
import java.nio.file.Path;
import org.antlr.v4.runtime.*;
import org.antlr.v4.runtime.tree.ParseTree;

public class Race {
    static final int ROUNDS = 8;
    static final double MOST_SECONDS = 20;

    static int rules(ParseTree node) {
        int count = node instanceof ParserRuleContext ? 1 : 0;
        for (int nth = 0; nth < node.getChildCount(); nth++) count += rules(node.getChild(nth));
        return count;
    }

    public static void main(String[] args) throws Exception {
        String text = Files.readString(Path.of(args[3]));
        double least = Double.MAX_VALUE, total = 0;
        ParseTree tree = null;
        for (int round = 0; round < ROUNDS && total < MOST_SECONDS; round++) {
            tree = null;
            long began = System.nanoTime();
            Lexer lexer = (Lexer) Class.forName(args[0]).getConstructor(CharStream.class)
                    .newInstance(CharStreams.fromString(text));
            Parser parser = (Parser) Class.forName(args[1]).getConstructor(TokenStream.class)
                    .newInstance(new CommonTokenStream(lexer));
            parser.setErrorHandler(new BailErrorStrategy());
            tree = (ParseTree) parser.getClass().getMethod(args[2]).invoke(parser);
            double seconds = (System.nanoTime() - began) / 1e9;
            least = Math.min(least, seconds);
            total += seconds;
        }
        System.out.println(least + " " + rules(tree));
    }
}
