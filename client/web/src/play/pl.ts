import { addPolish } from "../core/words";

addPolish({});
