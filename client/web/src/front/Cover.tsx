import type { ComponentChildren } from "preact";
import { Link } from "../core/router";
import { Logo } from "../parts/Logo";
import { Preferences } from "../parts/Preferences";
import "./front.css";
import "./pl";

/** The book's cover, and beside it the first page. */
export const Cover = (props: { title: ComponentChildren; children: ComponentChildren }) => (
  <div class="book">
    <header class="cover">
      <Link href="/" class="brand">
        <Logo /> Rollbook
      </Link>
      {props.title}
    </header>
    <main class="flyleaf">
      {props.children}
      <Preferences />
    </main>
  </div>
);
