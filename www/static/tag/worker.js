import * as bindings from "../pkg/botyard_tag_web.js";
import { serve } from "../worker.js";

serve(bindings);
